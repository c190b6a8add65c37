package main

import (
	aks "github.com/pulumi/pulumi-azure-native-sdk/containerservice/v2/v20250101"
	insights "github.com/pulumi/pulumi-azure-native-sdk/insights/v2/v20220601"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// maintenanceWindows confines both kinds of automatic upgrade, which AKS knows by these names.
func (d *deployment) maintenanceWindows(scope aksScope) error {
	window := d.spec.Cluster.Maintenance
	if window == nil {
		return nil
	}
	for _, name := range []string{"aksManagedAutoUpgradeSchedule", "aksManagedNodeOSUpgradeSchedule"} {
		_, err := aks.NewMaintenanceConfiguration(d.ctx, name, &aks.MaintenanceConfigurationArgs{
			ConfigName:        pulumi.String(name),
			ResourceGroupName: scope.group,
			ResourceName:      scope.name,
			MaintenanceWindow: aks.MaintenanceWindowArgs{
				Schedule: aks.ScheduleArgs{
					Weekly: aks.WeeklyScheduleArgs{DayOfWeek: pulumi.String(window.Day), IntervalWeeks: pulumi.Int(1)},
				},
				StartTime:     pulumi.String(window.Start),
				UtcOffset:     pulumi.String("+00:00"),
				DurationHours: pulumi.Int(window.Hours),
			},
		}, scope.parent)
		if err != nil {
			return err
		}
	}
	return nil
}

// containerInsights tells the monitoring add-on what to collect. Signed in by managed identity, it sends nothing without a rule.
func (d *deployment) containerInsights(scope aksScope) error {
	settings := d.spec.Cluster
	if settings.LogAnalyticsWorkspaceID == "" {
		return nil
	}
	const extension, destination = "ContainerInsightsExtension", "workspace"
	streams := pulumi.ToStringArray([]string{"Microsoft-ContainerInsights-Group-Default"})
	rule, err := insights.NewDataCollectionRule(d.ctx, "container-insights", &insights.DataCollectionRuleArgs{
		DataCollectionRuleName: pulumi.String("dcr-caldera"),
		ResourceGroupName:      scope.group,
		Location:               pulumi.String(settings.LogAnalyticsRegion),
		Kind:                   pulumi.String("Linux"),
		Tags:                   pulumi.ToStringMap(settings.Tags),
		DataSources: insights.DataCollectionRuleDataSourcesArgs{
			Extensions: insights.ExtensionDataSourceArray{insights.ExtensionDataSourceArgs{
				Name: pulumi.String(extension), ExtensionName: pulumi.String("ContainerInsights"), Streams: streams,
			}},
		},
		Destinations: insights.DataCollectionRuleDestinationsArgs{
			LogAnalytics: insights.LogAnalyticsDestinationArray{insights.LogAnalyticsDestinationArgs{
				Name: pulumi.String(destination), WorkspaceResourceId: pulumi.String(settings.LogAnalyticsWorkspaceID),
			}},
		},
		DataFlows: insights.DataFlowArray{insights.DataFlowArgs{Streams: streams, Destinations: pulumi.ToStringArray([]string{destination})}},
	}, scope.parent)
	if err != nil {
		return err
	}
	_, err = insights.NewDataCollectionRuleAssociation(d.ctx, "container-insights", &insights.DataCollectionRuleAssociationArgs{
		AssociationName:      pulumi.String(extension),
		ResourceUri:          scope.managed.ID().ToStringOutput(),
		DataCollectionRuleId: rule.ID().ToStringOutput(),
	}, scope.parent)
	return err
}
